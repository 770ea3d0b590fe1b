#include "runtime/host/experiment/math_fingerprint.h"

#include <bit>
#include <boost/container_hash/hash.hpp>
#include <cmath>

namespace devs {

Word math_fingerprint() {
  // Two versions of a function may agree on all but one argument in some thousands.
  constexpr int arguments = 100'000;
  std::size_t hash = 0;
  for (int index = 1; index <= arguments; ++index) {
    const double u = index / (arguments + 1.0);
    for (const double result :
         {std::log(u), std::exp(20 * u - 10), std::pow(u, 3 - 2 * u), std::cos(7 * u), std::sin(7 * u), std::tan(7 * u),
          std::asin(u), std::acos(u), std::atan(7 * u), std::atan2(u, 1 - u), std::tanh(u)}) {
      boost::hash_combine(hash, std::bit_cast<Word>(result));
    }
  }
  return hash;
}

}  // namespace devs
