#include "runtime/kernel/supply.h"

namespace devs {

double devs_exponential_of(Word bits) { return primitive::exponential_of(bits); }

}  // namespace devs
