#pragma once

#include <nats/nats.h>

#include <string>

namespace cairn::server {

/// Has connections show a NATS credentials file, which is read anew for each. The name must outlive them. Throws
/// formats::InputError.
void use_credentials_file(natsOptions* options, const std::string& file);

}  // namespace cairn::server
