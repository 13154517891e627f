import java.io.File;
import javax.swing.DefaultListModel;
import weka.classifiers.bayes.NaiveBayes;
import weka.experiment.*;

/** Runs the engine of Weka's Experimenter: naive Bayes with MDL bins, in 10-fold cross-validation. */
public class WekaExperiment {
    public static void main(String[] args) throws Exception {
        NaiveBayes learner = new NaiveBayes();
        learner.setUseSupervisedDiscretization(true);
        ClassifierSplitEvaluator evaluator = new ClassifierSplitEvaluator();
        evaluator.setClassifier(learner);
        CrossValidationResultProducer folds = new CrossValidationResultProducer();
        folds.setNumFolds(10);
        folds.setSplitEvaluator(evaluator);
        InstancesResultListener scores = new InstancesResultListener();
        scores.setOutputFile(new File(args[1]));
        DefaultListModel<File> files = new DefaultListModel<>();
        for (int i = 2; i < args.length; i++) files.addElement(new File(args[i]));

        Experiment experiment = new Experiment();
        experiment.setResultProducer(folds);
        experiment.setResultListener(scores);
        experiment.setDatasets(files);
        experiment.setRunLower(1);
        experiment.setRunUpper(Integer.parseInt(args[0]));
        ProcessHandle.Info before = ProcessHandle.current().info();
        long start = System.nanoTime();
        experiment.initialize();
        experiment.runExperiment();
        experiment.postProcess();
        long cpu = ProcessHandle.current().info().totalCpuDuration().get()
            .minus(before.totalCpuDuration().get()).toNanos();
        System.out.println((System.nanoTime() - start) / 1e9 + " " + cpu / 1e9);
    }
}
