#pragma once

/// Marks the namespace of a public header. The shared library exports nothing else.
#define ROCWOOD_API [[gnu::visibility("default")]]
