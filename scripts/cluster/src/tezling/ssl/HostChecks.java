package tezling.ssl;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import javax.net.ssl.SSLException;
import org.apache.hadoop.security.ssl.SSLHostnameVerifier;
import org.apache.tez.http.SSLFactory;

/** For each line "mode host base64-certificate", prints whether Tez's verifier accepts the host. */
public final class HostChecks {
  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    CertificateFactory certificates = CertificateFactory.getInstance("X.509");
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split(" ");
      ByteArrayInputStream encoded = new ByteArrayInputStream(Base64.getDecoder().decode(fields[2]));
      X509Certificate certificate = (X509Certificate) certificates.generateCertificate(encoded);
      try {
        ((SSLHostnameVerifier) SSLFactory.getHostnameVerifier(fields[0])).check(fields[1], certificate);
        System.out.println(true);
      } catch (SSLException refused) {
        System.out.println(false);
      }
    }
  }
}
