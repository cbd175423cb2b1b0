"""Check, price and share MACsys characters and mecha kept in spreadsheets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from macsys_xl.api import check, compute, new, show
    from macsys_xl.errors import MacsysError
    from macsys_xl.findings import Finding
    from macsys_xl.report.outcome import Report

__all__ = ["Finding", "MacsysError", "Report", "check", "compute", "new", "show"]
_HOMES = {"Finding": "findings", "MacsysError": "errors", "Report": "report.outcome"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `macsys-xl --help` loads none of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
