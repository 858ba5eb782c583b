#pragma once

#include <filesystem>

#include "api/description.h"
#include "collect/collector.h"

namespace heddle::explorer {

/// A call, by its position in `explorable_calls`, and the seed of its arguments.
struct Action {
  std::size_t call;
  std::uint32_t seed;
};

struct Trial {
  std::vector<std::string> events;  ///< Of the calls that returned.
  bool has_died = false;            ///< In the call after those.
  std::optional<std::size_t> uncallable;
};

/// Builds the driver in a scratch folder, under sanitizers and limits, and runs sequences on it.
class Runner {
 public:
  /// `flags` name the library's sources or how to link it.
  Runner(const std::vector<std::string>& apis, const api::Description& description,
         const std::vector<std::string>& flags);
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  Trial run(std::size_t protocol, std::span<const Action> actions);

 private:
  class Sink;
  struct Folder {
    Folder();
    ~Folder();
    std::filesystem::path path;
  };

  void build(const std::vector<std::string>& apis, const std::vector<std::string>& flags) const;

  const api::Description& description_;
  Folder folder_;
  std::shared_ptr<Sink> sink_;
  Listener listener_;
  Collector collector_;
  Descriptor channel_;
  pid_t driver_;
};

}  // namespace heddle::explorer
