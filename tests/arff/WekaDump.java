import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import weka.core.*;

/** Prints what Weka reads from each file, as one line of JSON. */
public class WekaDump {
    public static void main(String[] files) throws IOException {
        for (String file : files) {
            try (Reader text = new FileReader(file, StandardCharsets.UTF_8)) {
                System.out.println(contents(new Instances(new BufferedReader(text))));
            } catch (IOException | IllegalArgumentException error) {
                System.out.println("{\"error\": " + quoted(error.toString()) + "}");
            }
        }
    }

    static String contents(Instances data) {
        List<Object> columns = new ArrayList<>(), weights = new ArrayList<>();
        for (int i = 0; i < data.numAttributes(); i++) {
            Attribute attribute = data.attribute(i);
            List<String> values = new ArrayList<>(), cells = new ArrayList<>();
            for (int v = 0; attribute.isNominal() && v < attribute.numValues(); v++) {
                values.add(quoted(attribute.value(v)));
            }
            for (int row = 0; row < data.numInstances(); row++) {
                cells.add(cell(data.instance(row), attribute));
            }
            String kind = attribute.isNominal() ? values.toString()
                : quoted(attribute.isDate() ? "date" : attribute.isString() ? "string" : "numeric");
            columns.add(quoted(attribute.name()) + ": " + List.of(kind, cells));
        }
        for (int row = 0; row < data.numInstances(); row++) {
            weights.add(data.instance(row).weight());
        }
        String listed = columns.toString();
        return "{\"name\": " + quoted(data.relationName()) + ", \"weights\": " + weights
            + ", \"columns\": {" + listed.substring(1, listed.length() - 1) + "}}";
    }

    static String cell(Instance row, Attribute attribute) {
        if (row.isMissing(attribute)) {
            return "null";
        }
        if (attribute.isNumeric()) {
            return String.valueOf(row.value(attribute) / (attribute.isDate() ? 1000 : 1));
        }
        return quoted(row.stringValue(attribute));
    }

    static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
            json.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return json + "\"";
    }
}
