"""From finished runs to tables, figures and one HTML page."""

from despite_runner.analysis.report.subjects import Subject
from despite_runner.analysis.report.writing import PAGE, write_report

__all__ = ["PAGE", "Subject", "write_report"]
