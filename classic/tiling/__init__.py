"""Methods for tiling."""

from classic.tiling import article, cover, divide, learn, matching, portfolio, profile

METHODS = (
    article.article,
    divide.divide,
    divide.stamp,
    matching.matching,
    cover.cover,
    learn.learn,
    profile.profile,
    portfolio.portfolio,
)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED = (divide.stamp, matching.matching, portfolio.portfolio)
# The article's program with its defect, for the audit. It joins no check by default.
PUBLISHED = divide.published
