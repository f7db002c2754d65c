"""The settings of self_checkouts."""

import attrs


@attrs.frozen(kw_only=True)
class SelfCheckouts:
    pass
