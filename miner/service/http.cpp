#include "service/http.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <httplib.h>
#include <sys/stat.h>

#include "core/text.h"
#include "report/export.h"

namespace heddle {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kText = "text/plain; charset=utf-8";
constexpr const char* kJson = "application/json";

/// Through the descriptor, since the folder's own path may be too long for a socket's.
std::string control_socket(const Descriptor& folder) {
  return fmt::format("/proc/self/fd/{}/control.sock", folder.get());
}

std::string parameter(const Request& request, const char* name, const char* otherwise = "") {
  return request.has_param(name) ? request.get_param_value(name) : otherwise;
}

template <class Number>
std::optional<Number> number_parameter(const Request& request, const char* name) {
  const std::string text = parameter(request, name);
  const auto number = parse_number<Number>(text);
  if (!number && !text.empty()) throw Error("'{}' must be a number, not '{}'", name, text);
  return number;
}

template <class Answer>
httplib::Server::Handler answer_with(const char* type, Answer answer) {
  return [=](const Request& request, Response& response) {
    try {
      response.set_content(answer(request), type);
    } catch (const Error& error) {
      response.status = 400;
      response.set_content(std::string(error.what()) + '\n', kText);
    }
  };
}

std::unique_ptr<httplib::Server> make_server(Views& views) {
  auto server = std::make_unique<httplib::Server>();
  server->set_payload_max_length(4096);
  server->set_keep_alive_timeout(1);
  server->set_tcp_nodelay(true);
  // The library's default would let another program share the port.
  server->set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server->set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server->Get(
      "/", answer_with("text/html; charset=utf-8", [&](const Request&) { return views.page(); }));
  server->Get("/metrics", answer_with("text/plain; version=0.0.4",
                                      [&](const Request&) { return views.metrics(); }));
  server->Get("/healthz?", [&](const Request&, Response& response) {
    const std::string ailment = views.ailment();
    response.status = ailment.empty() ? 200 : 503;
    response.set_content(ailment.empty() ? "ok\n" : ailment + '\n', kText);
  });
  server->Get("/status", answer_with(kText, [&](const Request&) { return views.status_text(); }));
  server->Get("/api/status",
              answer_with(kJson, [&](const Request&) { return views.status_json(); }));
  server->Get("/api/findings",
              answer_with(kJson, [&](const Request&) { return views.findings_json(); }));
  server->Get("/api/model", answer_with(kJson, [&](const Request& request) {
                return format_model(views.model(parameter(request, "protocol"),
                                                parameter(request, "version", "learned")),
                                    "model.json");
              }));
  server->Get("/api/diff", answer_with(kJson, [&](const Request& request) {
                return views.diff_json(parameter(request, "protocol"),
                                       parameter(request, "from", "enforced"),
                                       parameter(request, "to", "learned"));
              }));
  return server;
}

/// The host without its brackets, and the port if there is one.
std::pair<std::string, std::string> split_address(const std::string& address) {
  const std::size_t colon = address.ends_with(']') ? std::string::npos : address.rfind(':');
  const std::string host = address.substr(0, colon);
  return {host.starts_with('[') ? host.substr(1, host.size() - 2) : host,
          colon == std::string::npos ? "" : address.substr(colon + 1)};
}

bool is_foreign(const Request& request, const std::vector<std::string>& names) {
  const std::string address = request.get_header_value("Host");
  const std::string host = split_address(address).first;
  in6_addr parsed{};
  const bool is_ours = host.empty() || inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
                       inet_pton(AF_INET6, host.c_str(), &parsed) == 1 ||
                       std::ranges::any_of(names, [&](const std::string& name) {
                         return equals_ignoring_case(name, host);
                       });
  return !is_ours || (request.has_header("Origin") &&
                      !request.get_header_value("Origin").ends_with("://" + address));
}

std::string change(Registry& registry, Registry::Protocol& protocol,
                   const std::function<std::int64_t()>& work) {
  std::int64_t version = 0;
  registry.change(protocol, [&] { version = work(); });
  return version == 0 ? protocol.title() + ": no version is enforced\n"
                      : fmt::format("{}: version {} is enforced\n", protocol.title(), version);
}

void add_commands(httplib::Server& server, Registry& registry, const FindingLog& findings) {
  server.Post(
      "/promote", answer_with(kText, [&](const Request& request) {
        Registry::Protocol& protocol = registry.find(parameter(request, "protocol"));
        return change(registry, protocol, [&] {
          return protocol.versions.promote(number_parameter<std::int64_t>(request, "version"));
        });
      }));
  server.Post("/rollback", answer_with(kText, [&](const Request& request) {
                Registry::Protocol& protocol = registry.find(parameter(request, "protocol"));
                return change(registry, protocol, [&] { return protocol.versions.roll_back(); });
              }));
  server.Post("/accept", answer_with(kText, [&](const Request& request) {
                const std::optional<Finding> finding =
                    findings.find(number_parameter<std::int64_t>(request, "id").value_or(0));
                if (!finding) throw Error("there is no finding {}", parameter(request, "id"));
                Registry::Protocol& protocol =
                    registry.find(finding->service + '/' + finding->protocol);
                return fmt::format(
                    "accepted {} in {}\n{}", finding->event, finding->function,
                    change(registry, protocol, [&] { return protocol.versions.accept(*finding); }));
              }));
  server.Post("/tracing", answer_with(kText, [&](const Request& request) {
                const std::string name = parameter(request, "service");
                const std::string state = parameter(request, "switch");
                std::vector<std::string> names;
                for (const Service* service : registry.services()) names.push_back(service->name);
                if (std::ranges::count(names, name) == 0)
                  throw Error("there is no service '{}'; the daemon has {}", name,
                              names.empty() ? "none yet" : listed_briefly(names));
                registry.set_tracing(name,
                                     state.empty() ? std::nullopt : std::optional(state == "on"),
                                     number_parameter<wire::Sampling>(request, "sample"));
                return fmt::format("{}: tracing {}\n", name,
                                   spell_sampling(registry.service(name).sampling));
              }));
}

}  // namespace

HttpServer::HttpServer(const std::string& address, std::vector<std::string> names, Views& views)
    : server_(make_server(views)) {
  auto [host, digits] = split_address(parse_number<int>(address) ? ':' + address : address);
  if (host.empty()) host = "127.0.0.1";
  const auto port = parse_number<std::uint16_t>(digits);
  if (!port) throw Error("--http takes HOST:PORT or PORT, not '{}'", address);
  names.insert(names.end(), {"localhost", host});
  server_->set_pre_routing_handler([names](const Request& request, Response& response) {
    const bool only_reads = request.method == "GET" || request.method == "HEAD";
    if (only_reads && !is_foreign(request, names))
      return httplib::Server::HandlerResponse::Unhandled;
    response.status = only_reads ? 403 : 405;
    response.set_content(only_reads ? "this host or origin is not allowed; see --allow-host\n"
                                    : "changes are made from the command line\n",
                         kText);
    return httplib::Server::HandlerResponse::Handled;
  });
  const int bound = *port == 0                           ? server_->bind_to_any_port(host)
                    : server_->bind_to_port(host, *port) ? *port
                                                         : -1;
  if (bound < 0) throw Error("cannot serve HTTP at {}: {}", address, system_error_text());
  url_ = fmt::format(
      fmt::runtime(host.find(':') == std::string::npos ? "http://{}:{}" : "http://[{}]:{}"), host,
      bound);
  start();
}

HttpServer::HttpServer(const Descriptor& folder, Views& views, Registry& registry,
                       const FindingLog& findings)
    : server_(make_server(views)) {
  add_commands(*server_, registry, findings);
  const std::string path = control_socket(folder);
  unlink(path.c_str());
  server_->set_address_family(AF_UNIX);
  // Linux gives the new file the socket's own mode.
  server_->set_socket_options([](socket_t socket) { fchmod(socket, 0600); });
  if (!server_->bind_to_port(path, 80))
    throw Error("cannot make control.sock in the state's folder: {}", system_error_text());
  start();
}

void HttpServer::start() {
  thread_ = std::thread([this] { server_->listen_after_bind(); });
  // Until it runs, it would ignore `stop`.
  while (!server_->is_running()) std::this_thread::yield();
}

HttpServer::~HttpServer() {
  server_->stop();
  thread_.join();
}

std::string ask_daemon(const std::string& state, bool changes, const std::string& path,
                       const std::multimap<std::string, std::string>& parameters) {
  const Descriptor folder(open(state.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder) throw Error(Location{state}, "cannot open: {}", system_error_text());
  httplib::ClientImpl client(control_socket(folder), 80);
  client.set_address_family(AF_UNIX);
  client.set_read_timeout(60);
  const httplib::Result result =
      changes ? client.Post(path, parameters) : client.Get(path, parameters, {});
  if (!result) throw Error(Location{state}, "no daemon of yours answers on this state");
  if (result->status != 200) throw Error("{}", trim(result->body));
  return result->body;
}

}  // namespace heddle
