"""The settings of deliveries."""

import attrs


@attrs.frozen(kw_only=True)
class Deliveries:
    pass
