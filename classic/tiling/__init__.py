"""Methods for tiling."""

from classic.tiling import cover, divide, learn, matching, portfolio, profile, stamp
from problems import Method

METHODS: tuple[Method, ...] = (
    divide.divide,
    stamp.stamp,
    matching.matching,
    cover.cover,
    learn.learn,
    profile.profile,
    portfolio.portfolio,
)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED: tuple[Method, ...] = (stamp.stamp, matching.matching, portfolio.portfolio)
# The article's program with its defect, for the audit. It joins no check by default.
PUBLISHED: Method = divide.published
