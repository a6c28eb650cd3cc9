package dev.evenkeel.plugin.spark;

import jakarta.servlet.http.HttpServletRequest;
import java.util.function.UnaryOperator;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import scala.Function0;
import scala.collection.immutable.Seq;
import scala.xml.Node;
import scala.xml.Unparsed;

/** The tab {@code /evenkeel/} of Spark's UI, inside Spark's own frame and behind its filters. */
public final class Tab extends SparkUITab {
  private Tab(SparkUI ui) {
    super(ui, "evenkeel");
  }

  /** Takes the page's HTML, given what goes before the path of any of this application's pages. */
  public static void attach(SparkUI ui, UnaryOperator<String> html) {
    Tab tab = new Tab(ui);
    tab.attachPage(new Page(tab, html));
    ui.attachTab(tab);
  }

  /** After Spark's own tabs. */
  @Override
  public int displayOrder() {
    return Integer.MAX_VALUE;
  }

  /** A page as Spark 3.5 calls it with Scala 2.12. The compiler adds that method as a bridge. */
  private interface Scala212Page {
    @SuppressWarnings("UnusedMethod")
    scala.collection.Seq<Node> render(javax.servlet.http.HttpServletRequest request);
  }

  private static final class Page extends WebUIPage implements Scala212Page {
    private final Tab tab;
    private final UnaryOperator<String> html;

    Page(Tab tab, UnaryOperator<String> html) {
      super("");
      this.tab = tab;
      this.html = html;
    }

    @Override
    public Seq<Node> render(HttpServletRequest request) {
      return framed(request);
    }

    @Override
    public Seq<Node> render(javax.servlet.http.HttpServletRequest request) {
      return framed(request);
    }

    @SuppressWarnings("unchecked")
    private Seq<Node> framed(Object request) {
      Class<?> type = request.getClass();
      Object base =
          Member.function(UIUtils.class, "prependBaseUri", type, String.class)
              .call(request, tab.basePath());
      Object body = new Unparsed(html.apply(base.toString()));
      Function0<Object> content = () -> body;
      return (Seq<Node>)
          Member.function(
                  UIUtils.class, "headerSparkPage", type, String.class, Function0.class, Tab.class)
              .call(request, "Evenkeel", content, tab);
    }
  }
}
