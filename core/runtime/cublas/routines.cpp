#include "runtime/cublas/routines.h"

#include <Eigen/Core>

#include <numeric>

namespace wd::runtime::blas {
namespace {

using Complex = std::complex<double>;

template <class Scalar> using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

/// Calls `visit` with a value of the type that stores an element.
auto withElement(cudaDataType type, auto visit) {
    switch (type) {
    case CUDA_R_16F: return visit(Eigen::half());
    case CUDA_R_16BF: return visit(Eigen::bfloat16());
    case CUDA_R_32F: return visit(float());
    case CUDA_R_64F: return visit(double());
    case CUDA_C_32F: return visit(std::complex<float>());
    case CUDA_C_64F: return visit(Complex());
    case CUDA_R_8I: return visit(std::int8_t());
    case CUDA_R_32I: return visit(std::int32_t());
    default: refuseUnsupported(fmt::format("the cudaDataType {} in cuBLAS", static_cast<int>(type)));
    }
}

template <class To, class From> To convert(From value) {
    if constexpr (Eigen::NumTraits<From>::IsComplex && Eigen::NumTraits<To>::IsComplex)
        return To(value);
    else if constexpr (Eigen::NumTraits<From>::IsComplex)
        return convert<To>(value.real());
    else if constexpr (std::is_integral_v<To>)
        return static_cast<To>(std::llrint(value));
    else
        return To(static_cast<typename Eigen::NumTraits<To>::Real>(static_cast<double>(value)));
}

/// Tensor cores round their sums to float after every 16 products. cuBLAS and a program's own mma kernel do so alike on
/// a GPU, and programs expect the two to agree to the last bit.
Matrix<double> productOnTensorCores(const Matrix<double>& a, const Matrix<double>& b) {
    constexpr Eigen::Index kDepth = 16;
    constexpr Eigen::Index kColumnsInCache = 64;
    Matrix<double> result = Matrix<double>::Zero(a.rows(), b.cols());
    for (Eigen::Index left = 0; left < b.cols(); left += kColumnsInCache) {
        auto sums = result.middleCols(left, std::min(kColumnsInCache, b.cols() - left));
        for (Eigen::Index top = 0; top < b.rows(); top += kDepth) {
            const Eigen::Index depth = std::min(kDepth, b.rows() - top);
            sums.noalias() += a.middleCols(top, depth) * b.block(top, left, depth, sums.cols());
            sums = sums.cast<float>().cast<double>();
        }
    }
    return result;
}

/// A Calculator does one routine, in the real or the complex numbers.
template <class Scalar> class Calculator {
public:
    Calculator(Runtime& runtime, const Ticket& ticket) : m_transfers(runtime.transfers), m_ticket(ticket) {}

    void operator()(const Batch& batch) const {
        Product product = batch.first;
        product.alpha = Complex(valueOf(product.alpha));
        product.beta = Complex(valueOf(product.beta));
        const std::array operands{&product.a, &product.b, &product.c};
        std::array<std::vector<Address>, 3> starts;
        for (std::size_t side = 0; side < operands.size(); ++side)
            starts[side] = startsOf(*operands[side], batch.count,
                                    batch.strides ? std::optional((*batch.strides)[side]) : std::nullopt);
        for (std::size_t i = 0; i < starts.front().size(); ++i) {
            for (std::size_t side = 0; side < operands.size(); ++side) operands[side]->start = starts[side][i];
            multiply(product);
        }
    }

    void operator()(const Sum& sum) const { store(sum.c, scaled(sum.alpha, sum.a) + scaled(sum.beta, sum.b)); }

    void operator()(const Rotation& rotation) const {
        Matrix<Scalar> x = load(rotation.x);
        Matrix<Scalar> y = load(rotation.y);
        if (rotation.cosineAndSine) {
            const Scalar cosine = valueOf(rotation.cosineAndSine->first);
            const Scalar sine = valueOf(rotation.cosineAndSine->second);
            const Matrix<Scalar> turned = cosine * x + sine * y;
            x = cosine * y - sine * x;
            y = turned;
        }
        store(rotation.x, std::move(y));
        store(rotation.y, std::move(x));
    }

    void operator()(const VectorSummary& summary) const {
        const Matrix<Scalar> x = load(summary.x);
        // BLAS measures a complex number by the sum of its parts' magnitudes.
        std::vector<double> sizes;
        for (const Scalar& value : x.reshaped())
            sizes.push_back(std::abs(std::real(value)) + std::abs(std::imag(value)));
        const auto numberOf = [&](auto found) {
            return sizes.empty() ? 0.0 : static_cast<double>(found - sizes.begin() + 1);
        };
        double result = 0;
        switch (summary.kind) {
        case VectorSummary::Kind::AbsoluteSum: result = std::reduce(sizes.begin(), sizes.end()); break;
        case VectorSummary::Kind::Norm: result = x.blueNorm(); break;
        case VectorSummary::Kind::IndexOfLargest: result = numberOf(std::ranges::max_element(sizes)); break;
        case VectorSummary::Kind::IndexOfSmallest: result = numberOf(std::ranges::min_element(sizes)); break;
        }
        store(summary.result, Matrix<Scalar>::Constant(1, 1, result));
    }

private:
    void multiply(const Product& product) const {
        Matrix<Scalar> result = scaled(product.beta, product.c);
        if (const Scalar alpha = valueOf(product.alpha); alpha != Scalar(0) && result.size() > 0)
            result += alpha * productOf(product.a, product.b);
        store(product.c, std::move(result));
    }

    Matrix<Scalar> productOf(const Operand& a, const Operand& b) const {
        if constexpr (std::is_same_v<Scalar, double>)
            if (a.type == CUDA_R_16F || a.type == CUDA_R_16BF) return productOnTensorCores(load(a), load(b));
        return load(a) * load(b);
    }

    std::vector<Address> startsOf(const Operand& operand, int count, std::optional<std::int64_t> stride) const {
        std::vector<Address> starts(static_cast<std::size_t>(count));
        if (stride) {
            for (std::size_t i = 0; i < starts.size(); ++i)
                starts[i] = operand.start + i * static_cast<Address>(*stride) * sizeOf(operand.type);
        } else if (count > 0) {
            const Rows pointers{operand.start, starts.size() * sizeof(Address)};
            m_transfers.checkRows(pointers, true, fmt::format("array of pointers to {}", operand.name));
            m_transfers.transfer(m_ticket, {addressOf(starts.data()), pointers.widthBytes}, pointers);
        }
        return starts;
    }

    Scalar valueOf(const Coefficient& coefficient) const {
        const Operand* operand = std::get_if<Operand>(&coefficient);
        return operand ? load(*operand)(0, 0) : convert<Scalar>(std::get<Complex>(coefficient));
    }

    /// An operand whose coefficient is 0 is not read, and so may hold anything.
    Matrix<Scalar> scaled(const Coefficient& coefficient, const Operand& operand) const {
        const Scalar factor = valueOf(coefficient);
        if (factor == Scalar(0))
            return operand.isTransposed ? Matrix<Scalar>::Zero(operand.columns, operand.rows)
                                        : Matrix<Scalar>::Zero(operand.rows, operand.columns);
        Matrix<Scalar> matrix = load(operand);
        if (factor != Scalar(1)) matrix *= factor;
        return matrix;
    }

    /// Returns the operand's memory, and the same shape without gaps at address 0. With a leading dimension of 0, all
    /// columns are one.
    std::pair<Rows, Rows> memoryOf(const Operand& operand) const {
        const auto bytesOf = [&](std::int64_t count) {
            return static_cast<std::uint64_t>(count) * sizeOf(operand.type);
        };
        Rows rows{operand.start, bytesOf(operand.rows),
                  static_cast<std::uint64_t>(operand.leading == 0 ? 1 : operand.columns),
                  bytesOf(std::abs(operand.leading))};
        if (rows.pitchBytes == rows.widthBytes) rows = {rows.start, rows.sizeBytes(), 1, rows.sizeBytes()};
        m_transfers.checkRows(rows, !operand.mayBeOnHost, operand.name);
        return {rows, {0, rows.widthBytes, rows.count, rows.widthBytes}};
    }

    Matrix<Scalar> load(const Operand& operand) const {
        if (operand.rows == 0 || operand.columns == 0) return scaled(Complex(0), operand);
        auto [memory, packed] = memoryOf(operand);
        Matrix<Scalar> matrix(operand.rows, operand.columns);
        withElement(operand.type, [&, from = memory, to = packed]<class Element>(Element) mutable {
            std::vector<Element> elements(to.sizeBytes() / sizeof(Element));
            to.start = addressOf(elements.data());
            m_transfers.transfer(m_ticket, to, from);
            std::ranges::transform(elements, matrix.data(), convert<Scalar, Element>);
        });
        if (operand.leading == 0) matrix.setConstant(Scalar(matrix(0, 0)));
        if (operand.leading < 0) matrix.reverseInPlace();
        if (operand.isConjugated) matrix = matrix.conjugate();
        if (operand.isTransposed) matrix.transposeInPlace();
        return matrix;
    }

    void store(const Operand& operand, Matrix<Scalar> matrix) const {
        if (matrix.size() == 0) return;
        auto [memory, packed] = memoryOf(operand);
        // Only a vector is stored transposed, which leaves its elements in order.
        if (operand.leading < 0) matrix.reverseInPlace();
        withElement(operand.type, [&, to = memory, from = packed]<class Element>(Element) mutable {
            std::vector<Element> elements(from.sizeBytes() / sizeof(Element));
            std::transform(matrix.data(), matrix.data() + elements.size(), elements.begin(), convert<Element, Scalar>);
            from.start = addressOf(elements.data());
            m_transfers.transfer(m_ticket, to, from);
        });
    }

    Transfers& m_transfers;
    const Ticket& m_ticket;
};

cudaDataType typeOf(const Batch& batch) {
    return batch.first.c.type;
}

cudaDataType typeOf(const Sum& sum) {
    return sum.c.type;
}

cudaDataType typeOf(const auto& onVector) {
    return onVector.x.type;
}

} // namespace

std::size_t sizeOf(cudaDataType type) {
    return withElement(type, [](auto element) { return sizeof element; });
}

bool isComplex(cudaDataType type) {
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

Complex readScalar(const void* pointer, cudaDataType type) {
    return withElement(type,
                       [&]<class Element>(Element) { return convert<Complex>(*static_cast<const Element*>(pointer)); });
}

void run(Runtime& runtime, const Ticket& ticket, const Routine& routine) {
    if (isComplex(std::visit([](const auto& form) { return typeOf(form); }, routine)))
        std::visit(Calculator<Complex>(runtime, ticket), routine);
    else
        std::visit(Calculator<double>(runtime, ticket), routine);
}

} // namespace wd::runtime::blas
