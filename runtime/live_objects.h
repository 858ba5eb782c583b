#pragma once

#include "runtime/wire.h"

namespace heddle::runtime {

/// Ends what `heddle_pin` began.
void unpin(const wire::Sample& sample);

}  // namespace heddle::runtime
