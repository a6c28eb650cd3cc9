package dev.evenkeel.plugin.ui;

/** An SQL query with those inside it, or a job of RDDs. A text that is not known is empty. */
public final class QueryNote {
  /** The path of Spark's own page for it. */
  public String page = "";

  public String description = "";
  public String callSite = "";
  public String writes = "";
  public String dbtNode = "";
}
