#include "os/output_capture.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

namespace wd {

OutputCapture::OutputCapture()
    : m_file(memfd_create("printf", MFD_CLOEXEC)), m_savedOutput(dup(STDOUT_FILENO)), m_savedError(dup(STDERR_FILENO)) {
    dup2(m_file.number(), STDOUT_FILENO);
    dup2(m_file.number(), STDERR_FILENO);
}

OutputCapture::~OutputCapture() {
    std::fflush(nullptr);
    dup2(m_savedOutput.number(), STDOUT_FILENO);
    dup2(m_savedError.number(), STDERR_FILENO);
}

std::string OutputCapture::take() {
    std::fflush(nullptr);
    std::string text = m_file.writtenText();
    lseek(m_file.number(), 0, SEEK_SET);
    return text;
}

} // namespace wd
