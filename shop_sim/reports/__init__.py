"""Reports on one run: a page of charts, and a row for each customer."""

from shop_sim.reports.customers import customer_rows
from shop_sim.reports.day import day_report

__all__ = ["customer_rows", "day_report"]
