#pragma once

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "proto/transport/link.hpp"

namespace cairn::server {

using HttpRequest = boost::beast::http::request<boost::beast::http::empty_body>;

/// Accepts an upgrade when it is opened. To its user it is a stream of messages behind their lengths, as TCP is.
std::unique_ptr<proto::Link> make_websocket_link(std::unique_ptr<proto::Link> under, HttpRequest upgrade);

}  // namespace cairn::server
