#pragma once

namespace cairn::sim {
#ifdef __x86_64__
namespace detail {

template <class Loop>
[[gnu::flatten, gnu::target("avx2")]] auto with_avx2(Loop loop) {
  return loop();
}

template <class Loop>
[[gnu::flatten, gnu::target("avx512bw,avx512dq,avx512vl")]] auto with_avx512(Loop loop) {
  return loop();
}

}  // namespace detail
#endif

/// Runs plain loops, compiled for the widest vectors that the processor has. It is for code that clients
/// link, who do not have Highway, and for what Highway cannot say.
template <class Loop>
[[gnu::flatten]] auto vectorised(Loop loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return detail::with_avx512(loop);
  if (__builtin_cpu_supports("avx2")) return detail::with_avx2(loop);
#endif
  return loop();
}

}  // namespace cairn::sim
