using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Bodycue
{
    /// <summary>TLS that trusts the system's authorities, and one of the user's own.</summary>
    static class Tls
    {
        const string AlternativeNames = "2.5.29.17";
        const byte DnsTag = 0x82, IpTag = 0x87;

        public static async Task<Stream> Secure(Stream stream, Address address, string authority)
        {
            var root = string.IsNullOrWhiteSpace(authority) ? null : ReadCertificate(authority);
            var distrusted = false;
            var secure = new SslStream(stream, false, (sender, certificate, chain, errors) =>
            {
                var leaf = root == null || certificate == null ? null : new X509Certificate2(certificate);
                var signed = leaf != null && Names(leaf, address.Uri) && LeadsTo(root, leaf, chain);
                distrusted = errors != SslPolicyErrors.None && !signed;
                return !distrusted;
            });
            try
            {
                await secure.AuthenticateAsClientAsync(address.Uri.DnsSafeHost, null, SslProtocols.Tls12, false);
            }
            catch (Exception) when (distrusted)
            {
                throw new RefusedException(
                    $"{address} is not trusted: its certificate must name that host, and be signed by the CA that you give");
            }
            return secure;
        }

        static bool LeadsTo(X509Certificate2 root, X509Certificate2 leaf, X509Chain offered)
        {
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
                chain.ChainPolicy.ExtraStore.Add(root);
                if (offered != null) chain.ChainPolicy.ExtraStore.AddRange(offered.ChainPolicy.ExtraStore);
                return chain.Build(leaf)
                    && chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData.SequenceEqual(root.RawData);
            }
        }

        /// <summary>Mono reports a wrong host as it does an unknown authority, so the names are compared here.</summary>
        static bool Names(X509Certificate2 leaf, Uri uri)
        {
            var host = uri.DnsSafeHost.ToLowerInvariant();
            var numeric = IPAddress.TryParse(host, out var number);
            var der = leaf.Extensions[AlternativeNames]?.RawData ?? Array.Empty<byte>();
            for (var at = der.Length == 0 ? 0 : Content(der, 0, out _); at < der.Length;)
            {
                var tag = der[at];
                at = Content(der, at, out var length);
                var value = der.Skip(at).Take(length).ToArray();
                at += length;
                if (numeric && tag == IpTag && value.SequenceEqual(number.GetAddressBytes())) return true;
                var name = Encoding.ASCII.GetString(value).ToLowerInvariant();
                if (!numeric && tag == DnsTag && (name == host || name == Regex.Replace(host, @"^[^.]+\.", "*."))) return true;
            }
            return false;
        }

        /// <summary>Where the content of the DER element at <paramref name="at"/> begins.</summary>
        static int Content(byte[] der, int at, out int length)
        {
            int first = der[at + 1], more = first < 0x80 ? 0 : first - 0x80;
            length = more == 0 ? first : der.Skip(at + 2).Take(more).Aggregate(0, (sum, next) => 256 * sum + next);
            if (length < 0 || length > der.Length) throw new CryptographicException("the certificate is damaged");
            return at + 2 + more;
        }

        static X509Certificate2 ReadCertificate(string pem)
        {
            try
            {
                return new X509Certificate2(Encoding.ASCII.GetBytes(pem));
            }
            catch (CryptographicException)
            {
                throw new RefusedException("the certificate authority is not a PEM certificate");
            }
        }
    }
}
