"""Finds blocks as shim/ledger does."""
from typing import Iterator, NamedTuple, Optional

from .legend import Legend, pointer_in


class Actor(NamedTuple):
    site: int
    thread: int


class Block(NamedTuple):
    address: int
    size: int
    allocated: Actor
    freed: Optional[Actor]
    remark: int  # in a ledger of remarks

    @property
    def end(self) -> int:
        return self.address + self.size


class Tier:
    def __init__(self, legend: Legend, ledger: int, number: int) -> None:
        self.legend = legend
        self.root = legend.get(ledger + legend["Ledger.tiers_"] + number * legend["Tier.size"], "Tier.root_")
        shape = legend["shapes"] + number * legend["Shape.size"]
        self.granule_bits = legend.get(shape, "Shape.granule_bits")
        self.reach = 1 << legend.get(shape, "Shape.reach_bits")
        self.slot_bytes = legend.get(shape, "Shape.slot_bytes")
        self.is_small = legend.get(shape, "Shape.is_small") != 0

    def starting_near(self, first: int, last: int) -> Iterator[Block]:
        """The blocks that start in the granules of these addresses, or between them."""
        last = min(last, (1 << self.legend["Tier.address_bits"]) - 1)
        if self.root == 0 or first > last:
            return
        for index in range(max(first, 0) >> self.granule_bits, (last >> self.granule_bits) + 1):
            slot = self.slot_at(index)
            if slot != 0 and self.legend.get(slot, "Slot.status") != 0:
                yield self.block_in(slot, index)

    def slot_at(self, index: int) -> int:
        above_leaf, in_leaf = divmod(index, 1 << self.legend["Tier.leaf_bits"])
        in_root, in_branch = divmod(above_leaf, 1 << self.legend["Tier.branch_bits"])
        leaf = pointer_in(pointer_in(self.root, in_root), in_branch)
        return leaf + in_leaf * self.slot_bytes if leaf != 0 else 0

    def block_in(self, slot: int, index: int) -> Block:
        legend = self.legend
        status, origin = legend.get(slot, "Slot.status"), legend.get(slot, "Slot.origin")
        if self.is_small:
            address = index << self.granule_bits | legend.bits(status, "low_address")
            size = legend.bits(origin, "small_size")
        else:
            address, size = legend.get(slot, "Slot.address"), legend.get(slot, "Slot.size")
        is_live = legend.bits(status, "state") == legend["State.live"]
        return Block(address, size, self.actor_in(origin), None if is_live else self.actor_in(status),
                     legend.bits(status, "source") << 32 | legend.bits(status, "qualifier"))

    def actor_in(self, word: int) -> Actor:
        return Actor(self.legend.bits(word, "site"), self.legend.bits(word, "thread"))


class Ledger:
    def __init__(self, legend: Legend, address: int) -> None:
        self.tiers = [Tier(legend, address, number) for number in range(legend["Shape.count"])]

    def find(self, address: int) -> Optional[Block]:
        """The lowest tier that knows an address has the newest word on it."""
        blocks = (block for tier in self.tiers for block in tier.starting_near(address, address))
        return next((block for block in blocks if block.address == address), None)

    def remark(self, address: int) -> int:
        block = self.find(address)
        return block.remark if block is not None else 0

    def around(self, address: int, slack: int) -> Optional[Block]:
        """The block with the address in it or in the `slack` after its end; a live one if there is any."""
        blocks = (block for tier in self.tiers
                  for block in tier.starting_near(address - tier.reach - slack, address)
                  if block.address <= address < block.end + slack or block.address == address)
        latest = [block for block in blocks if self.find(block.address) == block]
        return max(latest, key=lambda block: (block.freed is None, block.address)) if latest else None
