import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.*;
import weka.classifiers.bayes.BayesNet;
import weka.core.*;

/**
 * Fits Weka's BayesNet with TAN search. Arguments: the score type, alpha, and then training and
 * test files in turn. For each two it prints a line of JSON.
 */
public class WekaTan {
    public static void main(String[] arguments) throws Exception {
        String options = "-D -Q weka.classifiers.bayes.net.search.local.TAN -- -S " + arguments[0]
            + " -E weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A " + arguments[1];
        for (int i = 2; i < arguments.length; i += 2) {
            Instances train = read(arguments[i]), test = read(arguments[i + 1]);
            BayesNet net = new BayesNet();
            net.setOptions(Utils.splitOptions(options));
            // The fitting thread alone, without Java's compiler and garbage collector.
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            net.buildClassifier(train);
            long taken = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
            List<String> edges = new ArrayList<>(), probabilities = new ArrayList<>();
            for (int child = 0; child < train.classIndex(); child++) {
                for (int k = 0; k < net.getNrOfParents(child); k++) {
                    if (net.getParent(child, k) != train.classIndex()) {
                        edges.add(List.of(net.getParent(child, k), child).toString());
                    }
                }
            }
            for (int row = 0; row < test.numInstances(); row++) {
                probabilities.add(Arrays.toString(net.distributionForInstance(test.instance(row))));
            }
            System.out.println("{\"seconds\": " + taken / 1e9 + ", \"edges\": " + edges
                + ", \"probabilities\": " + probabilities + "}");
        }
    }

    static Instances read(String file) throws IOException {
        try (Reader text = new BufferedReader(new FileReader(file))) {
            Instances data = new Instances(text);
            data.setClassIndex(data.numAttributes() - 1);
            return data;
        }
    }
}
