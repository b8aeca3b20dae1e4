package tezling.output;

import org.apache.hadoop.conf.Configuration;
import org.apache.tez.runtime.api.AbstractLogicalOutput;
import org.apache.tez.runtime.api.OutputContext;

/** Makes the output of Tez's library that a test's settings name. */
public final class Outputs {
  static final String SETTING = "test.output.class";

  private Outputs() {}

  /** Returns the output, which is the ordered one by default. */
  public static AbstractLogicalOutput create(Configuration conf, OutputContext context, int partitions)
      throws ReflectiveOperationException {
    return Class.forName("org.apache.tez.runtime.library.output." + conf.get(SETTING, "OrderedPartitionedKVOutput"))
        .asSubclass(AbstractLogicalOutput.class)
        .getConstructor(OutputContext.class, int.class)
        .newInstance(context, partitions);
  }
}
