import java.io.FileReader;
import weka.core.Instances;
import weka.core.Range;
import weka.experiment.PairedCorrectedTTester;
import weka.experiment.PairedStats;

/** Prints Weka's test of each learner against the first: mean, deviation, p and mark. */
public class WekaTester {
    public static void main(String[] args) throws Exception {
        Instances scores = new Instances(new FileReader(args[0]));
        PairedCorrectedTTester tester = new PairedCorrectedTTester();
        tester.setInstances(scores);
        tester.setDatasetKeyColumns(new Range("1"));
        tester.setResultsetKeyColumns(new Range("2"));
        tester.setRunColumn(2);
        tester.setFoldColumn(3);
        tester.setSignificanceLevel(0.05);
        int perDataSet = scores.numInstances() / tester.getNumDatasets();
        for (int k = 1; k < args.length; k++)
            for (int row = 0; row < scores.numInstances(); row += perDataSet)
                for (int learner = 1; learner < tester.getNumResultsets(); learner++) {
                    int column = scores.attribute(args[k]).index();
                    PairedStats s = tester.calculateStatistics(scores.instance(row), 0, learner, column);
                    System.out.println(s.yStats.mean + " " + s.yStats.stdDev + " "
                        + s.differencesProbability + " " + s.differencesSignificance);
                }
    }
}
