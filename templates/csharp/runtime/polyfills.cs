// What the compiler needs for `required` and `init`, where the framework lacks it.

#if !NET7_0_OR_GREATER
namespace System.Runtime.CompilerServices
{
    internal sealed class RequiredMemberAttribute : Attribute { }

    internal sealed class CompilerFeatureRequiredAttribute(string featureName) : Attribute
    {
        public string FeatureName { get; } = featureName;
    }

#if !NET5_0_OR_GREATER
    internal static class IsExternalInit { }
#endif
}
#endif
