#include "ui/toolchain/compiler_panel.h"

#include "os/command_text.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace wd::ui {

CompilerPanel::CompilerPanel(QWidget* parent)
    : QWidget(parent), m_backend(new QComboBox), m_options(new QLineEdit), m_hostCompiler(new QLineEdit),
      m_verbose(new QCheckBox(tr("Verbose log"))), m_log(new QPlainTextEdit) {
    m_backend->setObjectName("backend");
    m_backend->setAccessibleName(tr("Compiler"));
    m_backend->addItems({tr("Automatic"), "NVRTC", "nvcc"});
    m_options->setObjectName("options");
    m_options->setPlaceholderText("-DN=16 -I\"my headers\" --use_fast_math");
    m_hostCompiler->setObjectName("hostCompiler");
    m_hostCompiler->setAccessibleName(tr("Host compiler"));
    m_hostCompiler->setPlaceholderText(tr("nvcc's host compiler (-ccbin)"));
    m_log->setObjectName("compilerLog");
    m_log->setAccessibleName(tr("Command and log"));
    m_log->setReadOnly(true);
    m_log->setFont(codeFont());

    const auto copyButton = [this](const QString& shell, std::string (*spell)(const CommandLine&)) {
        auto* button = new QPushButton(tr("Copy for %1").arg(shell));
        button->setObjectName(shell);
        connect(button, &QPushButton::clicked, this,
                [this, spell] { QApplication::clipboard()->setText(toQt(spell(m_command))); });
        return button;
    };
    auto* form = new QFormLayout;
    form->addRow(tr("Compiler"), row({m_backend, m_hostCompiler, m_verbose}, m_hostCompiler));
    form->addRow(tr("Options"), m_options);
    QHBoxLayout* copies = row({copyButton("bash", forBash), copyButton("cmd.exe", forCmd)});
    copies->addStretch();
    QVBoxLayout* layout = column(this);
    layout->addLayout(form);
    layout->addWidget(m_log, 1);
    layout->addLayout(copies);

    connect(m_backend, &QComboBox::activated, this, &CompilerPanel::edited);
    for (const QLineEdit* field : {m_options, m_hostCompiler})
        connect(field, &QLineEdit::editingFinished, this, &CompilerPanel::finishTyping);
    connect(m_verbose, &QCheckBox::clicked, this, &CompilerPanel::edited);
}

void CompilerPanel::showCompilation(const Compilation& compilation, const Workspace& workspace) {
    m_command = compilation.command;
    std::vector<std::string> parts;
    if (!workspace.options.toolkit.empty()) parts.push_back("# Toolkit: " + workspace.options.toolkit);
    if (compilation.compiler.starts_with("NVRTC"))
        parts.push_back(fmt::format("# {} compiled this. With nvcc the command is:", compilation.compiler));
    parts.push_back(forBash(m_command));
    m_log->setPlainText(toQt(join(parts, "\n") + "\n\n" + compilation.log).trimmed());
}

bool CompilerPanel::isTyping() const {
    return m_options->isModified() || m_hostCompiler->isModified();
}

void CompilerPanel::finishTyping() {
    if (!isTyping()) return;
    for (QLineEdit* field : {m_options, m_hostCompiler}) field->setModified(false);
    emit edited();
}

void CompilerPanel::showOptions(const CompileOptions& options) {
    CompileOptions typed = options;
    applyTo(typed);
    if (typed == options || isTyping()) return;
    QStringList words;
    const auto add = [&](const std::string& word) {
        // The quotes are those that QProcess::splitCommand() reads.
        const QString text = toQt(word).replace('"', R"(""")");
        words << (text.contains(' ') ? '"' + text + '"' : text);
    };
    for (const std::string& define : options.defines) add("-D" + define);
    for (const std::string& folder : options.includeFolders) add("-I" + folder);
    std::ranges::for_each(options.extra, add);
    m_options->setText(words.join(' '));
    m_hostCompiler->setText(toQt(options.hostCompiler));
    m_verbose->setChecked(options.verbose);
    m_backend->setCurrentIndex(static_cast<int>(options.backend));
}

void CompilerPanel::applyTo(CompileOptions& options) const {
    setOptionWords(options, splitWords(m_options->text()));
    options.backend = static_cast<Backend>(m_backend->currentIndex());
    options.hostCompiler = m_hostCompiler->text().trimmed().toStdString();
    options.verbose = m_verbose->isChecked();
}

} // namespace wd::ui
