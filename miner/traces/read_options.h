#pragma once

#include <functional>
#include <string>
#include <vector>

namespace heddle {

struct ReadOptions {
  std::string format;               ///< Or else each file's ending, and then its first lines, say.
  std::string protocol;             ///< Which one to take from a folder that `heddle run` wrote.
  std::string class_name;           ///< Of Daikon's traces, the class to follow.
  std::vector<std::string> events;  ///< If any, the events or calls to keep.

  // Columns of a table, keys of JSON, or groups of a pattern. Several are joined.
  std::vector<std::string> object_columns{"object"};
  std::vector<std::string> event_columns{"event"};

  std::vector<std::string> patterns;  ///< For a log. The first that matches a line counts.
  std::string separator;              ///< A pattern for the lines at which all its objects end.

  /// Told what was left out.
  std::function<void(std::string_view)> note = [](std::string_view) {};
};

}  // namespace heddle
