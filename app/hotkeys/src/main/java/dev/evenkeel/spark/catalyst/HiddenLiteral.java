package dev.evenkeel.spark.catalyst;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.List$;
import scala.collection.immutable.Seq;

/**
 * A constant that no plan prints. It is not foldable, so Spark neither turns it into a literal nor
 * hands it to a data source, whose filters the plan would list.
 */
public final class HiddenLiteral extends Expression implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String TEXT = "<hidden>";

  private final Literal literal;

  /** Public, since Spark copies an expression by reflection. */
  public HiddenLiteral(Literal literal) {
    this.literal = literal;
  }

  @Override
  public boolean nullable() {
    return literal.nullable();
  }

  @Override
  public DataType dataType() {
    return literal.dataType();
  }

  @Override
  public Object eval(InternalRow row) {
    return literal.value();
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    return literal.doGenCode(context, code);
  }

  /** Java cannot extend Spark's own class for an expression without children. */
  @Override
  public Seq<Expression> children() {
    return List$.MODULE$.empty();
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> none) {
    return this;
  }

  @Override
  public String sql() {
    return TEXT;
  }

  @Override
  public String toString() {
    return TEXT;
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return literal;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof HiddenLiteral;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HiddenLiteral hidden && literal.equals(hidden.literal);
  }

  @Override
  public int hashCode() {
    return literal.hashCode();
  }
}
