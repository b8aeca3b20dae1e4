package tezling.session;

import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.tez.examples.WordCount;
import org.apache.tez.runtime.api.ProcessorContext;

/** Has no twin, and fails without its DAG's credentials. */
public final class SecretSum extends WordCount.SumProcessor {
  public SecretSum(ProcessorContext context) {
    super(context);
  }

  @Override
  public void run() throws Exception {
    Text alias = new Text("the DAG's secret");
    if (UserGroupInformation.getCurrentUser().getCredentials().getSecretKey(alias) == null) {
      throw new IllegalStateException("the task lacks " + alias);
    }
    super.run();
  }
}
