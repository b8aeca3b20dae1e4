import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import org.junit.internal.runners.statements.FailOnTimeout;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.Statement;

/**
 * Runs the methods of a JUnit class that match a pattern. After each it prints "name, outcome,
 * detail" between tabs, and waits for a line of input, so that its caller can tell which tasks
 * were that method's.
 */
public class Runner extends RunListener {
  /** The suites' time limits assume an idle machine. */
  private static final int PATIENCE = 5;

  private final PrintStream report = System.out;
  private final BufferedReader caller = new BufferedReader(new InputStreamReader(System.in));
  private final List<String> failures = new ArrayList<>();
  private boolean skipped;

  public static void main(String[] args) throws Exception {
    Runner listener = new Runner();
    System.setOut(System.err);
    org.junit.runner.Runner suite = suite(Class.forName(args[0]));
    try {
      matching(args[1]).apply(suite);
    } catch (NoTestsRemainException none) {
      System.exit(0);
    }
    JUnitCore junit = new JUnitCore();
    junit.addListener(listener);
    junit.run(suite);
    // The clusters leave threads behind.
    System.exit(0);
  }

  private static org.junit.runner.Runner suite(Class<?> type) throws Exception {
    if (type.isAnnotationPresent(RunWith.class)) {
      return Request.aClass(type).getRunner();
    }
    return new BlockJUnit4ClassRunner(type) {
      @Override
      @Deprecated
      protected Statement withPotentialTimeout(FrameworkMethod method, Object test, Statement next) {
        long limit = method.getAnnotation(Test.class).timeout();
        return new FailOnTimeout(next, PATIENCE * Math.max(limit, 120_000));
      }
    };
  }

  private static Filter matching(String pattern) {
    return new Filter() {
      @Override
      public boolean shouldRun(Description test) {
        return test.isTest()
            ? test.getMethodName().matches(pattern)
            : test.getChildren().stream().anyMatch(this::shouldRun);
      }

      @Override
      public String describe() {
        return pattern;
      }
    };
  }

  @Override
  public void testFailure(Failure failure) throws Exception {
    failure.getException().printStackTrace();
    failures.add(failure.getException().toString());
    if (failure.getDescription().getMethodName() == null) {
      finish("(set-up or tear-down)");
    }
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    skipped = true;
  }

  @Override
  public void testIgnored(Description test) throws Exception {
    skipped = true;
    finish(test.getMethodName());
  }

  @Override
  public void testFinished(Description test) throws Exception {
    finish(test.getMethodName());
  }

  private void finish(String name) throws Exception {
    String outcome = !failures.isEmpty() ? "failed" : skipped ? "ignored" : "passed";
    report.println(name + "\t" + outcome + "\t" + String.join("; ", failures).replaceAll("\\s+", " "));
    report.flush();
    failures.clear();
    skipped = false;
    caller.readLine();
  }
}
