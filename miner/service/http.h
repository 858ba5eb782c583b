#pragma once

#include <map>
#include <thread>

#include "service/views.h"

namespace httplib {
class Server;
}

namespace heddle {

/// Serves on threads of its own, until it is destroyed.
class HttpServer {
 public:
  /// Shows, and changes nothing. `address` is "HOST:PORT", or a port on loopback. A request must
  /// name an IP address, localhost or one of `names` as its host, which a foreign page's cannot.
  HttpServer(const std::string& address, std::vector<std::string> names, Views& views);
  /// Takes commands too, at a socket in the state's folder that only its owner can use.
  HttpServer(const Descriptor& folder, Views& views, Registry& registry,
             const FindingLog& findings);
  ~HttpServer();

  const std::string& url() const { return url_; }

 private:
  void start();

  std::unique_ptr<httplib::Server> server_;
  std::string url_;
  std::thread thread_;
};

/// Sends a request to the daemon of that state, and returns its answer. Throws its refusal.
std::string ask_daemon(const std::string& state, bool changes, const std::string& path,
                       const std::multimap<std::string, std::string>& parameters);

}  // namespace heddle
