"""The look of everything that macsys-xl puts in a workbook."""

from macsys_xl.workbook.plan import Style

INK = "1F3A5F"
SHADE = "EEF3F8"
MUTED = "5B6775"

TITLE = Style(bold=True, size=16, color=INK)
NOTE = Style(color=MUTED)
HEADER = Style(bold=True, color="FFFFFF", fill=INK, vertical="center")
RESULT_HEADER = Style(bold=True, color=INK, fill="CFDDEC", vertical="center")
RESULT = Style(fill=SHADE, align="center")
RESULT_TEXT = Style(fill=SHADE)
WATCH = Style(fill=SHADE, align="center", number_format=';;"edited"')  # shows nothing until it falls to 0
CENTERED = Style(align="center", vertical="top")
LEFT = Style(vertical="top")
WRAPPED = Style(vertical="top", wrap=True)
LINK = Style(color="0B5CAD", underline=True, vertical="top")

ERROR = Style(color="9C0006", fill="FFD9DC")
WARNING = Style(color="6B4E00", fill="FFF1C2")
EDITED = Style(color="8C8C8C", fill="D9D9D9", strike=True)
FADED = Style(color="8C8C8C", italic=True)
ALARM = Style(bold=True, color="FFFFFF", fill="C00000")
