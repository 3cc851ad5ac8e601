// A load test's report as a web page.
#include <spdlog/fmt/fmt.h>

#include "cli/commands/load_report.hpp"

namespace cairn::commands {
namespace {

constexpr double plot_left = 56, plot_top = 12, plot_width = 400, plot_height = 160;
constexpr int grid_steps = 4;

constexpr std::string_view style = R"(
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
th { text-align: left; padding-right: 1.5rem; vertical-align: top; white-space: nowrap }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); gap: 1.5rem; margin-top: 2rem }
figure { margin: 0 } figcaption { font-weight: 600 } figcaption span { margin-left: 1rem }
svg text { fill: currentColor; font-size: 11px } svg line { stroke: #8884 }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
.first { color: #2f7fd0 } .second { color: #d9730d } .passed { color: #2e9d50 } .failed { color: #dd3b3b }
)";

std::string as_text(std::string_view words) {
  std::string text;
  for (const char c : words)
    text +=
        std::string_view("<>&").find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("&#{};", int{c});
  return text;
}

struct Line {
  std::string_view name;
  std::vector<std::pair<double, double>> points{};
};

/// The least of 1, 2, 2.5 or 5 times a power of ten with which the grid holds `greatest`.
double grid_step(double greatest) {
  const double least = std::max(greatest, 1.0) / grid_steps;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 2.5, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::string chart(std::string_view title, std::string_view across, const std::vector<Line>& lines) {
  double widest = 0, highest = 0;
  for (const Line& line : lines) {
    for (const auto& [x, y] : line.points) {
      widest = std::max(widest, std::floor(x));
      highest = std::max(highest, y);
    }
  }
  const double x_step = grid_step(widest), y_step = grid_step(highest);
  std::string legend, drawing;
  for (int i = 0; i <= grid_steps; ++i) {
    const double x = plot_left + plot_width * i / grid_steps,
                 y = plot_top + plot_height * (grid_steps - i) / grid_steps;
    drawing += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2}" y2="{2}"/>)", plot_left, plot_left + plot_width, y);
    drawing += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{:g}</text>)", plot_left - 8, y + 4, i * y_step);
    drawing += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{:g}{}</text>)", x, plot_top + plot_height + 18,
                           i * x_step, across);
  }
  for (const Line& line : lines) {
    const std::string_view colour = &line == &lines.front() ? "first" : "second";
    legend += fmt::format(R"(<span class="{}">{}</span>)", colour, line.name);
    drawing += fmt::format(R"(<polyline class="{}" points=")", colour);
    for (const auto& [x, y] : line.points) {
      drawing += fmt::format("{:.1f},{:.1f} ", plot_left + plot_width * x / x_step / grid_steps,
                             plot_top + plot_height * (1 - y / y_step / grid_steps));
    }
    drawing += R"("/>)";
  }
  return fmt::format(
      R"(<figure><figcaption>{0}{1}</figcaption><svg viewBox="0 0 480 200" role="img" aria-label="{0}">{2}</svg></figure>)",
      title, legend, drawing);
}

std::string charts(const client::LoadResult& result) {
  Line median{"p50"}, tail{"p99"}, ticks, clients, edits{"acknowledged"}, refused{"refused"}, traffic, acks{"ack"},
      joins{"join"};
  for (const client::LoadSample& sample : result.timeline) {
    const auto add = [&](Line& line, double value) { line.points.emplace_back(sample.seconds, value); };
    if (sample.ack_p50_ms) add(median, *sample.ack_p50_ms);
    if (sample.ack_p99_ms) add(tail, *sample.ack_p99_ms);
    if (sample.tick_rate) add(ticks, *sample.tick_rate);
    add(clients, sample.clients);
    add(edits, static_cast<double>(sample.edits_acked));
    add(refused, static_cast<double>(sample.refused));
    add(traffic, static_cast<double>(sample.bytes_received) / 1e6);
  }
  for (int percent = 1; percent <= 100; ++percent) {
    acks.points.emplace_back(percent, result.ack_ms.percentile(percent));
    joins.points.emplace_back(percent, result.join_ms.percentile(percent));
  }
  return chart("Time to acknowledge, ms", " s", {median, tail}) + chart("Times by percentile, ms", "%", {acks, joins}) +
         chart("Ticks a second", " s", {ticks}) + chart("Clients", " s", {clients}) +
         chart("Requests a second", " s", {edits, refused}) +
         chart("Megabytes a second, to all clients", " s", {traffic});
}

}  // namespace

std::string as_html(const LoadReport& report) {
  std::string rows;
  for (const auto& [heading, text] : summarise(report))
    rows += fmt::format("<tr><th>{}<td>{}\n", heading, as_text(text));
  const std::vector<client::Address>& servers = report.plan.servers;
  const std::string target = servers.size() == 1 ? servers.front().text() : fmt::format("{} addresses", servers.size());
  return fmt::format(R"({0}
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Cairn load test</title><style>{1}</style>
<h1>Load test <span class="{2}">{2}</span></h1>
<p>{3} {4} against {5}, with seed {6}.</p>
<table>{7}</table>
<main>{8}</main></html>
)",
                     page_magic, style, report.passed() ? "passed" : "failed", report.plan.clients,
                     report.plan.session != nullptr ? "recorded players" : "bots", as_text(target), report.plan.seed,
                     rows, charts(report.result));
}

}  // namespace cairn::commands
