#include "server/host/routes.hpp"

#include <algorithm>
#include <map>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "proto/transport/address.hpp"
#include "server/viewer/files.hpp"

namespace cairn::server {
namespace {

using Pages = std::map<std::string, HttpReply, std::less<>>;

constexpr std::size_t most_viewer_file_bytes = std::size_t{64} << 20;

Pages read_viewer(const std::string& folder) {
  const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                 {".js", "text/javascript; charset=utf-8"},
                                                 {".css", "text/css; charset=utf-8"},
                                                 {".txt", "text/plain; charset=utf-8"},
                                                 {".svg", "image/svg+xml"},
                                                 {".png", "image/png"},
                                                 {".wasm", "application/wasm"}};
  Pages pages;
  const auto add = [&](const std::filesystem::path& name, const std::function<std::string()>& read) {
    const auto type = types.find(name.extension());
    if (type != types.end()) pages[name == "index.html" ? "/" : "/" + name.string()] = {200, read(), type->second};
  };
  if (folder.empty()) {
    for (const EmbeddedFile& file : viewer_files()) add(file.name, [&] { return std::string(file.bytes); });
    return pages;
  }
  std::error_code unreadable;
  for (const auto& file : std::filesystem::directory_iterator(folder, unreadable)) {
    add(file.path().filename(), [&] { return formats::read_file(file, most_viewer_file_bytes); });
  }
  if (!pages.contains("/"))
    throw formats::InputError("--viewer-dir: there is no index.html in " + formats::escaped(folder));
  return pages;
}

HttpReply probe(const Readiness& readiness) {
  if (readiness.stopping) return {503, "stopping\n"};
  if (!readiness.alive()) return {503, "stuck\n"};
  if (const char* hindrance = readiness.hindrance) return {503, std::string(hindrance) + "\n"};
  return readiness.loaded ? HttpReply{200, "ready\n"} : HttpReply{503, "loading\n"};
}

std::string read_origin(const std::string& given) {
  std::string origin = formats::lower_case(given);
  if (origin.ends_with('/')) origin.pop_back();
  const std::size_t scheme_end = origin.find("://");
  if (origin == "*" || (scheme_end != std::string::npos && origin.find('/', scheme_end + 3) == std::string::npos))
    return origin;
  throw formats::InputError("--allow-origin: " + formats::in_quotes(given) +
                            " is not '*' or like 'https://example.org'");
}

bool is_local_name(const std::string& host) try {
  const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
  const proto::Address address = proto::Address::parse(has_port ? host : host + ":0");
  return address.is_loopback() || address.host == "0.0.0.0" || address.host == "::";
} catch (const std::invalid_argument&) {
  return false;
}

}  // namespace

Site make_site(const SiteOptions& options, const Readiness& readiness, Metrics& metrics) {
  Site site;
  site.route = [&readiness, &metrics, pages = read_viewer(options.viewer_folder)](std::string_view path) -> HttpReply {
    if (path == "/healthz") return readiness.alive() ? HttpReply{200, "ok\n"} : HttpReply{503, "stuck\n"};
    if (path == "/readyz") return probe(readiness);
    if (path == "/metrics") {
      metrics.ready.Set(readiness.ready() ? 1 : 0);
      return {200, metrics.text(), "text/plain; version=0.0.4; charset=utf-8"};
    }
    const auto page = pages.find(path == "/index.html" ? "/" : path);
    return page != pages.end() ? page->second : HttpReply{404, "not found\n"};
  };
  std::vector<std::string> allowed(options.origins.size());
  std::ranges::transform(options.origins, allowed.begin(), read_origin);
  site.trusts = [allowed, guarded = options.trusts_loopback](const std::string& page, const std::string& asked,
                                                             bool from_loopback) {
    const std::string origin = formats::lower_case(page), host = formats::lower_case(asked);
    if (std::ranges::count(allowed, origin) + std::ranges::count(allowed, "*") > 0) return true;
    return (origin == "http://" + host || origin == "https://" + host) &&
           (!guarded || !from_loopback || is_local_name(host));
  };
  return site;
}

}  // namespace cairn::server
