"""Lesson 10's workbench: open one file or two, audit, link, review and export.

`WorkbenchJob` holds the state and the operations, without widgets. `Workbench` holds the panels.
"""

from sparknames.course.workbench.job import WorkbenchJob
from sparknames.course.workbench.views import audit_chart
from sparknames.course.workbench.workbench import Workbench, workbench

__all__ = ["Workbench", "WorkbenchJob", "audit_chart", "workbench"]
