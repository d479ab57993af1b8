#include "ui/signature/signature_panel.h"

#include "launch/arrival.h"
#include "signature/corrections.h"
#include "signature/matlab_rules.h"
#include "ui/common/appearance.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/signature/byte_ruler.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace wd::ui {
namespace {

/// Shows the current row by an outline, since a selection's fill would hide the colour of its status.
class RowDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyleOptionViewItem plain = option;
        plain.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus);
        painter->fillRect(option.rect, option.palette.base());
        QStyledItemDelegate::paint(painter, plain, index);
        if (!option.state.testFlag(QStyle::State_Selected)) return;
        painter->fillRect(QRect(option.rect.topLeft(), QSize(option.rect.width(), 1)), theme().accent);
        painter->fillRect(QRect(option.rect.bottomLeft(), QSize(option.rect.width(), 1)), theme().accent);
    }
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(option.fontMetrics.height() / 2, 2);
    }
};

std::optional<Finding> generalFinding(const Findings& findings) {
    std::optional<Finding> worst;
    for (const Finding& finding : findings) {
        const bool belongsToRow = finding.param && finding.code != Code::MatlabType;
        if (!belongsToRow && finding.code != Code::CompileWarning &&
            finding.severity > (worst ? worst->severity : Severity::Note))
            worst = finding;
    }
    return worst;
}

} // namespace

SignaturePanel::SignaturePanel(QWidget* parent)
    : QWidget(parent), m_model(new SignatureModel(this)), m_statusIcon(new QLabel), m_headline(plainLabel("headline")),
      m_prototype(new QLineEdit), m_matlab(new QCheckBox(tr("MATLAB rules"))),
      m_copyCall(new QPushButton(tr("Copy call"))), m_table(new QTreeView), m_ruler(new ByteRuler),
      m_explanation(plainLabel("explanation")), m_fixes(row({})) {
    QFont bold;
    bold.setBold(true);
    m_headline->setFont(bold);
    m_explanation->setWordWrap(true);
    m_prototype->setObjectName("prototype");
    m_prototype->setAccessibleName(tr("Typed prototype"));
    m_prototype->setPlaceholderText(tr("C side: the source. Or type a prototype, such as double *, double"));
    m_prototype->setClearButtonEnabled(true);
    m_matlab->setObjectName("matlab");
    m_matlab->setToolTip(tr("Show how parallel.gpu.CUDAKernel sees this kernel"));
    m_copyCall->setObjectName("copyCall");
    createTable();

    QVBoxLayout* layout = column(this);
    layout->addLayout(row({m_statusIcon, m_headline, m_copyCall, m_matlab}, m_headline));
    layout->addWidget(m_prototype);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_ruler);
    layout->addWidget(m_explanation);
    layout->addLayout(m_fixes);

    connect(m_prototype, &QLineEdit::textEdited, this, &SignaturePanel::prototypeEdited);
    connect(m_matlab, &QCheckBox::clicked, this, &SignaturePanel::matlabToggled);
    connect(m_copyCall, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(toQt(m_matlabCall)); });
    connect(m_ruler, &ByteRuler::rowClicked, this, [this](int row) { choose(m_model->index(row, 0)); });
    showBuild({}, {});
    withAppearance(this, [this] { setHeadline(m_status, m_headline->text().toStdString()); });
}

void SignaturePanel::createTable() {
    m_table->setObjectName("signature");
    m_table->setAccessibleName(tr("Parameters"));
    m_table->setModel(m_model);
    m_table->setItemDelegate(new RowDelegate(m_table));
    m_table->setUniformRowHeights(true);
    m_table->setIndentation(fontMetrics().height());
    m_table->setMinimumHeight(5 * fontMetrics().height());
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setMinimumSectionSize(0);
    withAppearance(m_table, [this] {
        QPalette palette;
        palette.setColor(QPalette::Highlight, QApplication::palette().color(QPalette::Base));
        m_table->setPalette(palette);
    });
    connect(m_table, &QTreeView::clicked, this, &SignaturePanel::choose);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (m_table->hasFocus()) choose(index);
    });
}

void SignaturePanel::showChoices(const Workspace& workspace) {
    if (m_prototype->text() != toQt(workspace.prototype)) m_prototype->setText(toQt(workspace.prototype));
    m_matlab->setChecked(workspace.matlab.has_value());
    m_matlab->setText(workspace.matlab.value_or("").empty() ? tr("MATLAB rules")
                                                            : tr("MATLAB %1").arg(toQt(*workspace.matlab)));
    m_copyCall->setVisible(workspace.matlab.has_value());
    m_table->setColumnHidden(SignatureModel::Matlab, !workspace.matlab);
}

void SignaturePanel::showBuild(const Build& build, const Workspace& workspace) {
    m_general = generalFinding(build.findings);
    const KernelSignature* kernel = build.chosenKernel();
    // While a source is half typed, its last signature stays, greyed.
    const bool keepsLastGood = !kernel && m_general && m_general->code == Code::CompileError && !workspace.ptx;
    m_table->setEnabled(!keepsLastGood);
    m_ruler->setEnabled(!keepsLastGood);
    if (!keepsLastGood) {
        m_model->setKernel(kernel ? *kernel : KernelSignature{});
        m_ruler->setKernel(m_model->kernel());
    }
    showChoices(workspace);
    if (kernel) {
        setHeadline(kernel->worstStatus(), kernel->summary());
        m_matlabCall = matlabCall(*kernel, build.entries, build.ptx.path);
        m_copyCall->setToolTip(plainTip(m_matlabCall));
        const auto worst = std::ranges::find(kernel->rows, kernel->worstStatus(),
                                             [](const SignatureRow& row) { return row.verdict.status; });
        if (kernel->worstStatus() >= ParamStatus::Warning)
            m_table->setCurrentIndex(m_model->index(static_cast<int>(worst - kernel->rows.begin()), 0));
    } else if (m_general) {
        setHeadline(
            ParamStatus::Mismatch,
            tr(keepsLastGood ? "The source does not compile." : "There is no kernel to compare.").toStdString());
    } else {
        setHeadline(ParamStatus::Unknown, tr("Open a .cu or a .ptx file to see its kernels.").toStdString());
    }
    explain();
}

void SignaturePanel::setArguments(std::vector<Value> arguments) {
    m_arguments = std::move(arguments);
    explain();
}

void SignaturePanel::setHeadline(ParamStatus status, const std::string& text) {
    m_status = status;
    m_statusIcon->setPixmap(iconOf(status).pixmap(fontMetrics().height()));
    m_headline->setText(toQt(text));
    m_headline->setToolTip(plainTip(text));
    setTextColour(m_headline, status >= ParamStatus::Warning ? colourOf(status) : QColor());
}

void SignaturePanel::choose(const QModelIndex& index) {
    const SignatureRow* row = m_model->rowAt(index);
    if (!row) return;
    m_table->setCurrentIndex(index);
    explain();
    emit rowChosen(m_model->kernel().declaredIn(*row), m_model->kernel().actualIn(*row));
}

void SignaturePanel::explain() {
    const KernelSignature& kernel = m_model->kernel();
    const SignatureRow* row = m_table->isEnabled() ? m_model->rowAt(m_table->currentIndex()) : nullptr;
    m_ruler->setCurrentRow(row ? static_cast<int>(row - kernel.rows.data()) : -1);

    std::string text =
        row ? std::string(trimmed(row->verdict.explanation + " " + describeArrival(kernel, *row, m_arguments))) : "";
    std::vector<QuickFix> quickFixes = row ? correctionsFor(kernel, *row) : std::vector<QuickFix>();
    if (m_general) {
        if (text.empty()) text = trimmed(m_general->message + " " + m_general->fix);
        quickFixes.insert(quickFixes.end(), m_general->quickFixes.begin(), m_general->quickFixes.end());
    }
    if (text.empty() && m_matlab->isChecked() && !kernel.entry.empty()) text = m_matlabCall;
    m_explanation->setText(toQt(text));
    m_explanation->setVisible(!text.empty());

    clear(m_fixes);
    QWidget* previous = m_table;
    for (const QuickFix& quickFix : quickFixes) {
        auto* button = new QPushButton(plainCaption(toQt(quickFix.label)));
        button->setObjectName("fix");
        connect(button, &QPushButton::clicked, this, [this, quickFix] { emit quickFixChosen(quickFix); });
        m_fixes->addWidget(button);
        setTabOrder(std::exchange(previous, button), button);
    }
    m_fixes->addStretch();
}

} // namespace wd::ui
