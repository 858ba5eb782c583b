#pragma once

#include "api/description.h"

namespace heddle::explorer {

/// The entries of a protocol that a driver can make on one object, in the driver's order.
std::vector<const api::Call*> explorable_calls(const api::Protocol& protocol);

/// C++ that includes the headers and driver.h, and defines `make_call`.
std::string driver_source(const api::Description& description,
                          const std::vector<std::string>& headers);

}  // namespace heddle::explorer
