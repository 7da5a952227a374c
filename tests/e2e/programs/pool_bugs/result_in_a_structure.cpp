// The block comes back through the hidden result pointer, and is given back through a pointer to it.
// error: double-free allocator=leases size=48
// pool: name = "leases"
// pool: alloc = "Lender::lend(*ptr+8, this, size)"
// pool: free = "Lender::reclaim(this, *ptr+8)"
#include "slab.h"

struct Lease {
  size_t size;
  void* data;
  long serial;
};

struct Lender {
  HOOKABLE Lease lend(size_t size) { return {size, take_slot(&slab, size), 1}; }
  HOOKABLE void reclaim(Lease* lease) {
    return_slot(&slab, lease->data);
    lease->data = nullptr;
  }
  Slab slab;
};

static Lender lender;

int main() {
  Lease lease = lender.lend(48);  // @alloc
  Lease copy = lease;
  lender.reclaim(&lease);  // @free
  lender.reclaim(&lease);
  lender.reclaim(&copy);  // @bad-free
}
