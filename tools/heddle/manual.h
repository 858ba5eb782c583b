#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

struct Usage {
  struct Option {
    std::vector<std::string> names;  ///< Without dashes for a positional one.
    std::string value;
    std::string help;
  };

  std::string name;
  std::string summary;
  std::string footer;
  std::vector<Option> options;
  std::vector<Usage> commands;
};

/// `form` is man, bash, zsh or fish.
std::string to_manual(const Usage& usage, std::string_view form);

}  // namespace heddle::cli
