"""Times are in seconds, and money is in cents once it is counted."""

MILLION = 1_000_000
MINUTE, HOUR, DAY = 60, 3600, 86_400


def cents(money: float) -> int:
    return round(money * 100)


def clock_text(seconds: float) -> str:
    """The time of day, as "09:30", so many seconds after any midnight."""
    return f"{int(seconds % DAY // HOUR):02}:{int(seconds % HOUR // MINUTE):02}"
