#include "workbench/project_files.h"

#include "formats/data_file.h"

namespace wd {

std::vector<std::string> dataFilesOf(const Project& project) {
    std::vector<std::string> files;
    const auto add = [&](const Contents& contents) {
        if (contents.source == Contents::Source::File) files.push_back(fileOf(project.resolve(contents.text)).string());
    };
    std::ranges::for_each(project.buffers, add, &ProjectBuffer::contents);
    std::ranges::for_each(project.symbols, add, &ProjectBuffer::contents);
    std::ranges::for_each(project.expectations, add, &Expectation::contents);
    return files;
}

} // namespace wd
