#pragma once

// Material and a miner's memory as CBOR, each with its format's version.

#include "engine/material.h"

namespace heddle {

std::string encode(const Material& material);
std::string encode(const Memory& memory);

/// Both throw unless the bytes are whole and consistent.
Material decode_material(std::string_view bytes);
Memory decode_memory(std::string_view bytes);

}  // namespace heddle
