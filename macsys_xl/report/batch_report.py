from macsys_xl.outputs import require_replaceable

__all__ = ["require_replaceable"]
