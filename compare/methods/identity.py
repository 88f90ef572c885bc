"""What a method has in common with others: its code, and the engine behind it."""

from compare.methods.plugins.fingerprints import code_digest
from compare.methods.plugins.user_code import OUR_PACKAGES, is_users_file
from formulations.engines import ENGINES
from problems import Method


def identity_of(method: Method) -> str:
    """`engine|code`: the same for one function however it is named, configured or sent here.

    The engine of a user's own algorithm or program is unknown, and left empty.
    """
    function = method.origin
    code = getattr(function, "__code__", None)
    if code and not is_users_file(code.co_filename) and code.co_filename != "<string>":
        # A line would move with a comment, so it serves only where there is no name.
        origin = function.__module__
        if function.__name__ == "<lambda>":
            origin += f":{code.co_firstlineno}"
        is_ours = function.__module__.partition(".")[0] in OUR_PACKAGES
    else:
        origin, is_ours = code_digest(function), False
    engine = method.engine if is_ours or method.side in ENGINES else ""
    return f"{engine}|{getattr(function, '__qualname__', '')}@{origin}"
