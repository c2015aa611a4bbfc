"""index.html: one file with the charts, the lists and a game. docs/reports.md describes it."""

from pipeline.report.page.layout import page
from pipeline.report.page.survey import Survey

__all__ = ["Survey", "page"]
