#pragma once

#include "compiler/service/build.h"
#include "ui/session/job_queue.h"

#include <QDialog>

namespace wd::ui {

/// What is wrong with the CUDAKernel calls of a MATLAB script.
class ScriptDialog : public QDialog {
    Q_OBJECT
public:
    /// `base` is as for checkScript().
    ScriptDialog(const std::string& path, const BuildRequest& base, QWidget* parent);

private:
    JobQueue m_jobs;
};

} // namespace wd::ui
