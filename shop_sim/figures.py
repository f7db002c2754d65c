"""A day's figures, as `--json` gives them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shop_sim.shop import Shop


def figures_of(shop: Shop) -> dict[str, Any]:
    books = shop.ledger
    return {
        "seed": shop.world.seed,
        "minutes": round(shop.world.time / 60, 2),
        "employees": len(shop.employees),
        "arrived": books.arrived,
        "served": books.served,
        "lost": books.lost,
        "inside": len(shop.customers),
        "items_sold": books.items_sold,
        "revenue": books.revenue / 100,
        "cost_of_goods": books.cost_of_goods / 100,
        "wages": books.wages / 100,
        "profit": books.profit / 100,
        "lost_sales": books.lost_sales.total() / 100,
        "lost_sales_by_cause": {c: n / 100 for c, n in sorted(books.lost_sales.items())},
        "lost_by_cause": dict(sorted(books.lost_customers.items())),
        "mean_wait": round(books.mean_wait, 2),
        "p95_wait": books.wait_percentile(95),
        "longest_queue": books.longest_queue,
        "mean_cleanliness": round(books.cleanliness.mean, 4),
        "lowest_cleanliness": round(books.cleanliness.lowest, 4),
        "on_shelf_availability": round(1 - books.bare_shelves.mean / len(shop.shelves), 4),
        "actions": dict(sorted(books.actions.items())),
        "plans": books.plans,
        "objects": dict(sorted(shop.object_counts.items())),
    }
