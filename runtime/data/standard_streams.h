#pragma once

namespace devs {

// Fills the place of each standard stream that is closed, which the next file to be opened would otherwise take.
// Messages then go nowhere, and reading standard input or writing standard output still fails. Call it first.
void reserve_standard_streams();

}  // namespace devs
