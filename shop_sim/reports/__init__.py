"""Reports on one run: a page of charts, and a row for each customer or each hour."""

from shop_sim.reports.customers import customer_rows
from shop_sim.reports.day import day_report
from shop_sim.reports.hours import hour_rows

__all__ = ["customer_rows", "day_report", "hour_rows"]
