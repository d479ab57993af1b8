#pragma once

#include "compiler/service/build_service.h"
#include "ui/session/job_queue.h"

namespace wd::ui {

/// Stopping a request kills the compiler and loses its warm caches, so an overtaken one gets time to end by itself.
constexpr std::chrono::seconds kCompilerGracePeriod(4);

/// The work of a job that sends one request to a build service. All jobs of one service belong in one queue.
template <class Request> auto askCompiler(const std::shared_ptr<BuildClient>& compiler, Request request) {
    return [compiler, request = std::move(request)](const Job& job) { return compiler->ask(request, job.stop); };
}

} // namespace wd::ui
